# What unpacks gzip on x86-64.
name: curvesum-gzip
channels: [conda-forge, nodefaults]
dependencies:
  - isa-l=2.32.1
