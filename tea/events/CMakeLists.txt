teasim_library(events)
