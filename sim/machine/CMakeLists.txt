teasim_library(machine USES teasim_uncore $<TARGET_NAME_IF_EXISTS:teasim_isa>
               $<TARGET_NAME_IF_EXISTS:teasim_linux>)
