"""A repository's remote, in one spelling for all the ways to write its address."""

import os
import re
import subprocess

from hub.base.discovery.git import git
from hub.base.discovery.layout import WorkTree
from hub.base.names import fold

_URL = re.compile(r"(?!file:)[\w+]+://(?:[^/]*@)?([^/]+?)(?::\d+)?/+(.+)")
_SCP_ADDRESS = re.compile(r"(?!file:)(?:[^/@]+@)?([^/:\\]{2,}):/*(.+)")
_PUBLIC_HOST = re.compile(
    r"(.+\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|sr\.ht|gitee\.com"
    r"|dev\.azure\.com|visualstudio\.com|amazonaws\.com|huggingface\.co|hf\.co)"
)
# Each pattern is another spelling of `host/path`. They are applied in order.
_SPELLINGS = (
    (r"(?:www|ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)/(.+)", r"\1/\2"),
    (r"hf\.co/(.+)", r"huggingface.co/\1"),
    (r"([^/]+\.googlesource\.com)/a/(.+)", r"\1/\2"),
    (r"codecommit/:([\w-]+)://(?:[^@]+@)?(.+)", r"git-codecommit.\1.amazonaws.com/v1/repos/\2"),
    # Bitbucket Data Center adds `scm` over HTTPS only.
    (r"(?!gitlab\.)([^/]+)/(?:bitbucket/)?scm/([^/]+/[^/]+)", r"\1/\2"),
    (
        r"(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/([^/]+/[^/]+)/(.+)",
        r"dev.azure.com/\1/_git/\2",
    ),
    (r"([^/.]+)\.visualstudio\.com/(?:defaultcollection/)?(.+)", r"dev.azure.com/\1/\2"),
    (r"(.+/_git)/(?:_optimized|_full)/(.+)", r"\1/\2"),
    # Azure DevOps leaves out a project that has its repository's name.
    (r"(dev\.azure\.com/[^/]+)/_git/([^/]+)", r"\1/\2/_git/\2"),
)


def remote_url(tree: WorkTree) -> str:
    """The address of `origin`, or else of the first remote, as it was written; or ""."""
    listed = _git_in(tree, "config", "--get-regexp", r"^remote\..*\.url$")
    urls = {key: url for key, _, url in (line.partition(" ") for line in listed.splitlines())}
    return urls.get("remote.origin.url") or next(iter(urls.values()), "")


def without_shorthand(tree: WorkTree, url: str) -> str:
    """What an address such as `gh:acme/shop` stands for, by git's `insteadOf`.

    An address with a whole host name stays. Its rewrite leads to one person's mirror, whose name
    the rest of the team would not share.
    """
    if "." in host_and_path(url).partition("/")[0]:
        return url
    return _git_in(tree, "ls-remote", "--get-url", "--", url) or url


def host_and_path(url: str) -> str:
    """`host/path` as the address spells them, or "" for a folder."""
    match = _URL.fullmatch(url) or _SCP_ADDRESS.fullmatch(url)
    return fold(f"{match[1]}/{match[2].rstrip('/')}").removesuffix(".git") if match else ""


def usual_spelling(name: str) -> str:
    """The one `host/path` that all addresses of a repository share."""
    host, _, path = name.partition("/")
    name = f"{_behind_ssh_alias(host)}/{path}"
    for pattern, replacement in _SPELLINGS:
        if match := re.fullmatch(pattern, name):
            name = match.expand(replacement)
    return name


def _behind_ssh_alias(host: str) -> str:
    """The public host that a name such as `github-work` stands for in the user's SSH settings.

    Other results are ignored, since they may be a tunnel or an address that only this user has.
    """
    settings = os.path.expanduser("~/.ssh/config")
    if _PUBLIC_HOST.fullmatch(host) or not os.path.isfile(settings):
        return host
    try:
        command = ["ssh", "-G", "-F", settings, "--", host]  # Prints settings; connects nowhere.
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return host
    found = re.search(r"^hostname (\S+)", os.fsdecode(done.stdout), re.MULTILINE)
    return found[1] if found and _PUBLIC_HOST.fullmatch(found[1]) else host


def _git_in(tree: WorkTree, *arguments: str) -> str:
    """Naming git's folder makes this work in a jj workspace too."""
    return git(tree.top, f"--git-dir={tree.common_dir}", *arguments) or ""
