<?xml version="1.0"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel>
    <title>Slow Kitchen</title>
    <link>https://kitchen.example.org/</link>
    <item>
      <title>Crème brûlée without a torch 🔥</title>
      <link>https://kitchen.example.org/creme-brulee</link>
      <dc:creator>Odile</dc:creator>
      <dc:date>{{7h}}</dc:date>
      <description>&lt;p&gt;A hot spoon and some patience will do. This sample serves four.&lt;/p&gt;</description>
    </item>
    <item>
      <title>Episode 12: what yeast does overnight</title>
      <link>https://kitchen.example.org/12</link>
      <dc:date>{{3d}}</dc:date>
      <enclosure url="https://kitchen.example.org/12.mp3" type="audio/mpeg" length="1"/>
      <description>Forty made-up minutes about cold dough.</description>
    </item>
  </channel>
</rss>
