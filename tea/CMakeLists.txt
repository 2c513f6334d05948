teasim_add_subdirectories()
