exports_files([
    "diff.py",
    "run_reladiff.py",
    "sections.py",
    "sources.py",
])
