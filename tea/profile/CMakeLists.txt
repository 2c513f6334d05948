pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
teasim_library(profile USES teasim_base teasim_events teasim_format PkgConfig::SQLITE)
