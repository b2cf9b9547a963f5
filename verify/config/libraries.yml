# What reads the config file of `diff`.
name: curvesum-config
channels: [conda-forge, nodefaults]
dependencies:
  - toml11=4.4.0
