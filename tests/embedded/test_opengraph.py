def test_describes_the_page_itself(extract):
    markup = """<html lang=fr><meta property=og:title content=" Thé &amp; café ">
      <meta name=OG:image:width content=600><meta property=og:description content="">
      <meta property=article:tag content=a><meta property=article:tag name=keywords content=b>
      <meta name=twitter:card content=summary><meta name=og content=c>"""
    extract("opengraph", markup, base="https://cdn.example/").check(
        """@prefix og: <http://ogp.me/ns#> .
        <> og:title "Thé & café"@fr ; og:image:width "600" ;
          <http://ogp.me/ns/article#tag> "a"@fr, "b"@fr ."""
    )
