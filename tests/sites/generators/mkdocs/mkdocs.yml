site_name: Model zoo
# Instant navigation works only where this is the site's real address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/mkdocs/"]

nav:
  - Models: index.md
  - Residual block: residual.md

theme:
  name: material
  font: false
  features:
    - navigation.instant
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  - search
  - netloupe
