# The JobManager starts its TaskManagers as pods, and elects its leader through ConfigMaps.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podium-job
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podium-job
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, deployments/finalizers]
    verbs: [get, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podium-job
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podium-job}
subjects:
  - {kind: ServiceAccount, name: podium-job}
