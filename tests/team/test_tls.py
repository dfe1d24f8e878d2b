import shutil
import subprocess

from hub.base.settings import Settings
from hub.client.local import control
from tests.support.hubs import clean_environment, run_baton
from tests.support.needs import require


def test_the_hub_serves_tls_and_clients_check_its_certificate(tmp_path):
    require(shutil.which("openssl"), "openssl")
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    env = clean_environment(
        BATON_HOME=str(tmp_path / "home"),
        BATON_PORT="0",
        BATON_EMBEDDINGS="off",
        BATON_TLS_CERT=str(certificate),
        BATON_TLS_KEY=str(key),
    )
    try:
        assert "https://127.0.0.1:" in run_baton("start", env=env).stdout
        assert "certificate verify failed" in run_baton("whoami", env=env, status=2).stderr
        run_baton("whoami", env=env | {"SSL_CERT_FILE": str(certificate)})
    finally:
        control.stop(Settings(env))
