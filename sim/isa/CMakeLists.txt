teasim_library(isa USES teasim_memory)
