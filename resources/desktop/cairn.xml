<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cairn-project">
    <comment>Cairn project</comment>
    <sub-class-of type="application/json"/>
    <icon name="cairn"/>
    <glob pattern="*.cairn"/>
  </mime-type>
</mime-info>
