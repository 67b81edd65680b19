; The per-user Windows installer. build/package_nsis.go defines VERSION, PROGRAMS, ICON, WEBVIEW2 and OUTPUT.
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\StudioSidecar"
!define WEBVIEW2_KEY "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"
; Running programs wait here, until a later install or uninstall finds them unused.
!define ASIDE "$INSTDIR\replaced"

Name "Studio Sidecar"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Studio Sidecar"
; An upgrade keeps the folder, because clients have its path.
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Studio Sidecar"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Studio Sidecar Setup"
VIAddVersionKey LegalCopyright "The Studio Sidecar contributors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\studio-sidecar-window.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Studio Sidecar"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows cannot delete or replace a running program, but it can rename one, and its clients stay connected.
!macro MoveAside program
  ${If} ${FileExists} "$INSTDIR\${program}"
    CreateDirectory "${ASIDE}"
    GetTempFileName $0 "${ASIDE}"
    Delete $0
    Rename "$INSTDIR\${program}" $0
  ${EndIf}
!macroend

!macro AnnouncePath
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function SupplyWebView2
  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW2_KEY}" pv
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    ReadRegStr $0 HKCU "Software\${WEBVIEW2_KEY}" pv
  ${EndIf}
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    DetailPrint "Installing Microsoft WebView2, which the window needs"
    InitPluginsDir
    File "/oname=$PLUGINSDIR\webview2.exe" "${WEBVIEW2}"
    ExecWait '"$PLUGINSDIR\webview2.exe" /silent /install' $0
    ${If} $0 != 0
      MessageBox MB_ICONEXCLAMATION "Microsoft WebView2 could not be installed. Studio Sidecar will offer it again when you open it." /SD IDOK
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  SetOutPath "$INSTDIR"
  !insertmacro MoveAside studio-sidecar.exe
  !insertmacro MoveAside studio-sidecar-window.exe
  File "${PROGRAMS}\*"
  RMDir /r "${ASIDE}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Studio Sidecar.lnk" "$INSTDIR\studio-sidecar-window.exe"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Studio Sidecar"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\studio-sidecar-window.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Studio Sidecar contributors"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1

  nsExec::ExecToLog '"$INSTDIR\studio-sidecar.exe" add-to-path'
  Pop $0
  !insertmacro AnnouncePath
  Call SupplyWebView2
SectionEnd

Section Uninstall
  StrCpy $1 ""
  MessageBox MB_YESNO|MB_DEFBUTTON2|MB_ICONQUESTION "Also delete your Open Cloud key? Roblox cannot show it again." /SD IDNO IDNO +2
  StrCpy $1 "$1 --delete-key"
  MessageBox MB_YESNO|MB_DEFBUTTON2|MB_ICONQUESTION "Also delete your restore points, upload library, activity and settings?" /SD IDNO IDNO +2
  StrCpy $1 "$1 --delete-history"

  again:
  nsExec::ExecToStack '"$INSTDIR\studio-sidecar.exe" uninstall$1'
  Pop $0
  Pop $2
  ${If} $0 != 0
    MessageBox MB_YESNO|MB_ICONEXCLAMATION "Not everything could be removed:$\n$\n$2$\nTry again?" /SD IDNO IDYES again
  ${EndIf}
  !insertmacro AnnouncePath

  !insertmacro MoveAside studio-sidecar.exe
  !insertmacro MoveAside studio-sidecar-window.exe
  RMDir /r "${ASIDE}"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY-LICENSES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Studio Sidecar.lnk"
  DeleteRegKey HKCU "Software\Classes\AppUserModelId\StudioSidecar"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
