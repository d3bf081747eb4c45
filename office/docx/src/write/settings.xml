<w:characterSpacingControl w:val="compressPunctuation"/>
<!-- Without this, Word opens the file in Compatibility Mode. -->
<w:compat>
  <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>
</w:compat>
<w:themeFontLang w:val="{western}" w:eastAsia="{east-asian}"/>
