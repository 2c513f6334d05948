teasim_library(memory USES teasim_base)
