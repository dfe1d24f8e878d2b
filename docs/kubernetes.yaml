# Two stateless replicas in front of your own PostgreSQL. docs/teams.md says how to use this.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: baton
spec:
  replicas: 2
  selector:
    matchLabels: { app: baton }
  template:
    metadata:
      labels: { app: baton }
    spec:
      # A Service called baton would otherwise set BATON_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: hub
          image: registry.example.com/baton:0.2.0
          ports:
            - { name: http, containerPort: 7420 }
          envFrom:
            - secretRef: { name: baton } # BATON_TOKEN and BATON_DATABASE_URL
          env:
            - { name: BATON_ALLOWED_HOSTS, value: "baton.example.com, baton" }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          # Not /healthz: restarting the hub does not mend its database.
          livenessProbe:
            tcpSocket: { port: http }
            initialDelaySeconds: 30
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: baton
spec:
  selector: { app: baton }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: baton
spec:
  tls:
    - { hosts: [baton.example.com], secretName: baton-tls }
  rules:
    - host: baton.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: baton, port: { name: http } }
