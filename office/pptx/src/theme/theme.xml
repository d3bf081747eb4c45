<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Deskhand">
  <a:themeElements>
    <a:clrScheme name="Deskhand">
      <a:dk1><a:srgbClr val="232B35"/></a:dk1>
      <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
      <a:dk2><a:srgbClr val="0F2B4A"/></a:dk2>
      <a:lt2><a:srgbClr val="EEF3F8"/></a:lt2>
      <a:accent1><a:srgbClr val="1B4F86"/></a:accent1>
      <a:accent2><a:srgbClr val="1493A5"/></a:accent2>
      <a:accent3><a:srgbClr val="D17F1B"/></a:accent3>
      <a:accent4><a:srgbClr val="73839A"/></a:accent4>
      <a:accent5><a:srgbClr val="8A5FA8"/></a:accent5>
      <a:accent6><a:srgbClr val="C24E3A"/></a:accent6>
      <a:hlink><a:srgbClr val="1663B0"/></a:hlink>
      <a:folHlink><a:srgbClr val="6D4C8C"/></a:folHlink>
    </a:clrScheme>
    <a:fontScheme name="Deskhand">
      <a:majorFont>
        <a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>
        <a:font script="Jpan" typeface="Yu Gothic"/>
        <a:font script="Hang" typeface="Malgun Gothic"/>
        <a:font script="Hans" typeface="Microsoft YaHei"/>
        <a:font script="Hant" typeface="Microsoft JhengHei"/>
      </a:majorFont>
      <a:minorFont>
        <a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>
        <a:font script="Jpan" typeface="Yu Gothic"/>
        <a:font script="Hang" typeface="Malgun Gothic"/>
        <a:font script="Hans" typeface="Microsoft YaHei"/>
        <a:font script="Hant" typeface="Microsoft JhengHei"/>
      </a:minorFont>
    </a:fontScheme>
    <a:fmtScheme name="Deskhand">
      <a:fillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:fillStyleLst>
      <a:lnStyleLst>
        <a:ln w="6350"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="12700"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="19050"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
      </a:lnStyleLst>
      <a:effectStyleLst>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
      </a:effectStyleLst>
      <a:bgFillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>
