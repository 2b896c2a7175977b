apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  name: logs
  namespace: default
spec:
  # initProvider only seeds, and a set is one value: forProvider's readers win whole.
  initProvider:
    description: Made by the demo
    readers: [ann, bob]
  forProvider:
    name: logs
    size: 5
    readers: [ann]
