cairn_add_subfolders()
