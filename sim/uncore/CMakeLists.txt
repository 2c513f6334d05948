teasim_library(uncore USES teasim_base teasim_memory)
