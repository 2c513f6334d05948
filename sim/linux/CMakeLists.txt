pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET GLOBAL libelf)
teasim_library(linux USES teasim_base teasim_isa teasim_memory PkgConfig::LIBELF)
file(GLOB parts CONFIGURE_DEPENDS */*.c)
target_sources(teasim_linux PRIVATE ${parts})
