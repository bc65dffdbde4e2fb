// Goes before each source of protobuf, and drops its logging, which would bring printf with it.
// It logs only when it reads from a stream, which it never does here.
#pragma once

#include <google/protobuf/stubs/logging.h>

#undef GOOGLE_LOG
#define GOOGLE_LOG(LEVEL)                              \
  true ? (void)0                                       \
       : ::google::protobuf::internal::LogFinisher() = \
             ::google::protobuf::internal::LogMessage(::google::protobuf::LOGLEVEL_##LEVEL, "", 0)
