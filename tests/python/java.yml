# The Java that the Spark tests run on, in the form of environment.yml.
dependencies:
  - openjdk=21.0.10
