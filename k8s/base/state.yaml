# Checkpoints, savepoints and the JobManagers' recovery data. Every pod of the job mounts it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: podium-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
