#include <SDL.h>

#include "devices/gamepad/pad_source.h"

namespace cairn::devices {
namespace {

class SdlPadSource final : public PadSource {
 public:
  SdlPadSource() = default;
  SdlPadSource(const SdlPadSource&) = delete;
  SdlPadSource& operator=(const SdlPadSource&) = delete;
  ~SdlPadSource() override {
    SDL_GameControllerClose(pad_);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
  }

  PadState poll() override {
    PadState state;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type != SDL_CONTROLLERBUTTONDOWN) continue;
      state.pressed_stop |= event.cbutton.button == SDL_CONTROLLER_BUTTON_B;
      state.pressed_mark |= event.cbutton.button == SDL_CONTROLLER_BUTTON_A;
    }
    if (pad_ != nullptr && SDL_GameControllerGetAttached(pad_) == SDL_FALSE) {
      SDL_GameControllerClose(pad_);
      pad_ = nullptr;
    }
    for (int index = 0; pad_ == nullptr && index < SDL_NumJoysticks(); ++index) {
      if (SDL_IsGameController(index) == SDL_TRUE) pad_ = SDL_GameControllerOpen(index);
    }
    if (pad_ == nullptr) return state;

    SDL_Joystick* joystick = SDL_GameControllerGetJoystick(pad_);
    const auto axis = [this](SDL_GameControllerAxis which) { return SDL_GameControllerGetAxis(pad_, which) / 32768.0; };
    const auto holds = [this](SDL_GameControllerButton which) { return SDL_GameControllerGetButton(pad_, which) != 0; };
    const char* name = SDL_GameControllerName(pad_);
    state.instance = SDL_JoystickInstanceID(joystick);
    state.name = name != nullptr ? name : "A gamepad";
    state.forward = -axis(SDL_CONTROLLER_AXIS_LEFTY);
    state.left = -axis(SDL_CONTROLLER_AXIS_LEFTX);
    state.holds_dead_man = holds(SDL_CONTROLLER_BUTTON_LEFTSHOULDER) || holds(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    state.is_battery_empty = SDL_JoystickCurrentPowerLevel(joystick) == SDL_JOYSTICK_POWER_EMPTY;
    return state;
  }

 private:
  SDL_GameController* pad_ = nullptr;
};

}  // namespace
}  // namespace cairn::devices

/// The caller owns the result. If it is null, `failure` says why.
extern "C" cairn::devices::PadSource* cairnPadSource(std::string* failure) {
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  // Otherwise SDL takes the signals on which Cairn stops its robots.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) return new cairn::devices::SdlPadSource;
  *failure = SDL_GetError();
  return nullptr;
}
