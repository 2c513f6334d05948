teasim_library(settings USES teasim_base)
