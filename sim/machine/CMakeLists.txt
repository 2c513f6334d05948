teasim_library(machine USES teasim_uncore teasim_settings teasim_isa
               $<TARGET_NAME_IF_EXISTS:teasim_linux> $<TARGET_NAME_IF_EXISTS:teasim_core>)
