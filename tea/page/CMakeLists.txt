include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

teasim_library(page USES teasim_views)
teasim_embed(teasim_page PAGE_BODY assets/body.html)
teasim_embed(teasim_page PAGE_STYLE assets/page.css assets/parts.css assets/narrow.css)
teasim_embed(teasim_page PAGE_SCRIPT
             assets/model.js assets/elements.js assets/table.js assets/summary.js assets/source.js
             assets/places.js assets/flame.js assets/timeline.js assets/main.js)
