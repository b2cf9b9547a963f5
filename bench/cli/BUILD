exports_files([
    "diff.py",
    "many_tables.py",
    "run_reladiff.py",
    "sections.py",
    "sources.py",
    "values.py",
])
