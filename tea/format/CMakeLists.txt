pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
teasim_library(format USES teasim_base PkgConfig::CJSON)
