// Names and source lines come from the shader's author. These keep them text wherever they are
// shown.

#pragma once

#include <string>
#include <string_view>

namespace loopguard {

// `text` as valid UTF-8 that cannot steer a terminal: control characters (line breaks and tabs
// too), bidirectional controls and ill-formed bytes become escapes such as \x1b and \u202e.
std::string EscapeForTerminal(std::string_view text);

// `text` as a JSON string, quotes included. Ill-formed bytes become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace loopguard
