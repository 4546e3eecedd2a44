# No cluster has run these manifests; see kubernetes.md.
apiVersion: v1
kind: ConfigMap
metadata: {name: leasehold}
data:
  service.yml: |
    connect: zookeeper:2181
    bind: 0.0.0.0
    tokens:
      - {name: keda, role: read, secret: "${READ_TOKEN}"}
    scaling:
      billing:
        minAgents: 1
        maxAgents: 16
        lagPerAgent: 5000
        source: "${SOURCE}"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: leasehold}
spec:
  replicas: 2
  selector: {matchLabels: {app: leasehold}}
  template:
    metadata: {labels: {app: leasehold}}
    spec:
      containers:
        - name: service
          image: leasehold:0.1.0   # a Java 17 runtime with /leasehold.jar
          command: [java, -jar, /leasehold.jar, server, /config/service.yml]
          env:
            - {name: READ_TOKEN, valueFrom: {secretKeyRef: {name: leasehold, key: read-token}}}
            - {name: SOURCE, valueFrom: {secretKeyRef: {name: leasehold, key: source}}}
          ports: [{containerPort: 8080}]
          livenessProbe: {httpGet: {path: /health/live, port: 8080}, initialDelaySeconds: 10}
          readinessProbe: {httpGet: {path: /health/ready, port: 8080}}
          volumeMounts: [{name: config, mountPath: /config}]
      volumes: [{name: config, configMap: {name: leasehold}}]
---
apiVersion: v1
kind: Service
metadata: {name: leasehold}
spec:
  selector: {app: leasehold}
  ports: [{port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: billing}
spec:
  selector: {matchLabels: {app: billing}}
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: billing}}
    spec:
      terminationGracePeriodSeconds: 45
      containers:
        - name: billing
          image: billing:1.0.0   # your application, which passes these to its agent's builder
          env:
            - {name: ZOOKEEPER, value: "zookeeper:2181"}
            - {name: AGENT_ID, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: AGENT_REVISION, valueFrom: {fieldRef: {fieldPath: "metadata.labels['pod-template-hash']"}}}
            - {name: SOURCE, valueFrom: {secretKeyRef: {name: leasehold, key: source}}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: leasehold}
spec:
  secretTargetRef: [{parameter: token, name: leasehold, key: read-token}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: billing}
spec:
  scaleTargetRef: {name: billing}
  minReplicaCount: 1
  maxReplicaCount: 16
  advanced:
    horizontalPodAutoscalerConfig:
      behavior: {scaleDown: {stabilizationWindowSeconds: 0}}
  triggers:
    - type: metrics-api
      metricType: AverageValue
      metadata:
        url: http://leasehold.default.svc:8080/api/v1/groups/billing/scaling
        valueLocation: desiredAgents
        targetValue: "1"
        authMode: bearer
      authenticationRef: {name: leasehold}
