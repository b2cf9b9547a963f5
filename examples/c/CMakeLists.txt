cmake_minimum_required(VERSION 3.16)
project(digest_words C)

find_package(curvesum 0.2 REQUIRED)

add_executable(digest_words digest_words.c)
target_link_libraries(digest_words PRIVATE curvesum::curvesum)
