teasim_library(profiler USES teasim_machine teasim_profile $<TARGET_NAME_IF_EXISTS:teasim_attribute>)
