apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kakomi
spec:
  # Each needs a Service in addresses.yaml.
  replicas: 3
  serviceName: kakomi-pods
  # A full server is not ready, and that must not keep a lost one from coming back.
  podManagementPolicy: Parallel
  # Time for a new pod's load balancer to find it, before the next pod hands matches to it.
  minReadySeconds: 30
  selector:
    matchLabels: {app.kubernetes.io/name: kakomi}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kakomi}
    spec:
      automountServiceAccountToken: false
      # Links are variables named KAKOMI_*, like the server's settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: kakomi}
      containers:
        - name: server
          image: kakomi
          envFrom:
            - configMapRef: {name: kakomi}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            # By key, so that a pod without it does not start and advertise a name that is wrong.
            - name: PUBLIC_DOMAIN
              valueFrom:
                configMapKeyRef: {name: kakomi, key: PUBLIC_DOMAIN}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: kakomi, key: redis-password}
            - {name: KAKOMI_ADVERTISE, value: $(POD_NAME).$(PUBLIC_DOMAIN)}
            - {name: KAKOMI_FLEET_LISTEN, value: "$(POD_IP):7778"}
            - {name: KAKOMI_REDIS, value: "redis://:$(REDIS_PASSWORD)@kakomi-redis"}
          ports:
            - {name: game, containerPort: 7777}
            - {name: http, containerPort: 8081}
            - {name: fleet, containerPort: 7778}
            - {name: metrics, containerPort: 9464}
          # Recovering many matches takes a while.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/kakomi}
            - {name: fleet-secret, mountPath: /run/fleet, readOnly: true}
      volumes:
        - name: fleet-secret
          secret:
            secretName: kakomi
            items: [{key: fleet-secret, path: secret}]
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
---
# Names the pods inside the cluster, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: kakomi-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: kakomi}
  ports:
    - {name: metrics, port: 9464}
