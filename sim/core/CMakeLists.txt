# teasim_core steps any model. A program gets the models themselves from teasim_models.
teasim_library(core USES teasim_base)
add_subdirectory(models)
