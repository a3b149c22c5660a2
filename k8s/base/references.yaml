# Tells Kustomize where a FlinkDeployment names images and other resources.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: FlinkDeployment, path: spec/podTemplate/spec/volumes/configMap/name}
  - kind: Secret
    fieldSpecs:
      - {kind: FlinkDeployment, path: spec/podTemplate/spec/volumes/secret/secretName}
      - {kind: FlinkDeployment, path: spec/podTemplate/spec/containers/env/valueFrom/secretKeyRef/name}
  - kind: PersistentVolumeClaim
    fieldSpecs:
      - {kind: FlinkDeployment, path: spec/podTemplate/spec/volumes/persistentVolumeClaim/claimName}
  - kind: ServiceAccount
    fieldSpecs:
      - {kind: FlinkDeployment, path: spec/serviceAccount}
images:
  - {kind: FlinkDeployment, path: spec/image}
