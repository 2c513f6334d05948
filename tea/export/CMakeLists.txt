find_package(ZLIB REQUIRED)
teasim_library(export USES teasim_views ZLIB::ZLIB)
