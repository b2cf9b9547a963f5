exports_files(["sections.py"])
