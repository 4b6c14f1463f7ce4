# The zip holds the program and what goes with it, side by side.
set(CMAKE_INSTALL_DOCDIR .)
include(cmake/Licenses.cmake)
install(TARGETS cuquery_program DESTINATION .)
install(FILES completions/cuquery.ps1 README.md CHANGELOG.md LICENSE DESTINATION .)
install(DIRECTORY docs examples DESTINATION .)

set(CPACK_GENERATOR ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME "cuquery-${PROJECT_VERSION}-windows-x86_64")
include(CPack)
