teasim_library(events USES teasim_base)
