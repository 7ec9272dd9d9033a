# `npm run package` builds out/ and then these. Each system's packages are built on that system, with its addon.
appId: app.weft.workbench
productName: Weft
copyright: The Weft maintainers
directories:
  output: dist
  buildResources: out/package
extraMetadata:
  # A deb must name a home page, and the project has none.
  homepage: about:blank
  desktopName: weft-app.desktop
files:
  - out/{node,preload,renderer}/**
  - out/native/weft.node
  - out/package/icon.png
  - resources/spark/**
  - '!**/.vite/**'
  # These serve the command and the library alone. In the window, WebGPU is Chromium's.
  - '!node_modules/{webgpu,@webgpu,debug,ms,zod}/**'
asarUnpack:
  - out/native/weft.node
  - node_modules/**
  - resources/spark/**
extraResources:
  - from: out/package/notices.txt
    to: notices.txt
npmRebuild: false
publish: null
electronLanguages: [en-US, en]
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # There are no cookies, and encrypting them would ask for the user's keyring.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true
fileAssociations:
  - ext: weft
    name: Weft project
    description: Weft project
    mimeType: application/x-weft
    role: Editor
linux:
  target: [AppImage, deb, tar.gz]
  # `weft` is the command's name.
  executableName: weft-app
  icon: linux-icons
  extraFiles:
    - from: resources/linux
      to: .
  category: Science
  maintainer: The Weft maintainers
  synopsis: A workbench for recommender and graph analysts
appImage:
  # The default is --no-sandbox.
  executableArgs: []
deb:
  packageCategory: science
  # electron-builder's own list lacks libasound and libgbm, without which Electron does not start.
  depends:
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libxss1
    - libxtst6
    - xdg-utils
    - libatspi2.0-0
    - libuuid1
    - libsecret-1-0
    - libasound2t64 | libasound2
    - libgbm1
win:
  target: [nsis]
nsis:
  oneClick: false
  # NSIS registers a file type only for the whole machine.
  perMachine: true
  allowToChangeInstallationDirectory: true
mac:
  target: [dmg]
  category: public.app-category.productivity
