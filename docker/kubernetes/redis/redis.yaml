# One is enough: matches go on while it is away.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kakomi-redis
spec:
  serviceName: kakomi-redis
  selector:
    matchLabels: {app.kubernetes.io/name: kakomi-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kakomi-redis}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: docker.io/library/redis:7.2
          # Append-only, since the fleet's leaderboard lives here.
          args: [redis-server, --appendonly, "yes", --requirepass, $(REDISCLI_AUTH)]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: kakomi, key: redis-password}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec:
              command: [redis-cli, -e, ping]
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 4Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: kakomi-redis
spec:
  selector: {app.kubernetes.io/name: kakomi-redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kakomi-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kakomi-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: kakomi}
      ports: [{port: 6379}]
