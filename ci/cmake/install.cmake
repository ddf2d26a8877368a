# What `cmake --install` and `cpack` put on a system.
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/pmetric.1)
install(TARGETS pmetric)
# The manual page is made of the program's own help.
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/ci/manual-page\" \"$<TARGET_FILE:pmetric>\"
  OUTPUT_FILE \"${manual}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ci/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME pmetric)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pmetric project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks the metric definitions of Linux perf")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see a library that is loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libzip4)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_STRIP_FILES ON)
include(CPack)
