exports_files([
    "measure.py",
    "sections.py",
])
