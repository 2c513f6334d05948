teasim_library(base)
