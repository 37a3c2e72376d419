#pragma once

#include <SDL.h>

#include <QTest>

namespace cairn::devices {

/// One of SDL's virtual pads.
class VirtualPad {
 public:
  VirtualPad()
      : index_(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                         SDL_CONTROLLER_BUTTON_MAX, 0)),
        joystick_(SDL_JoystickOpen(index_)) {}
  VirtualPad(const VirtualPad&) = delete;
  VirtualPad& operator=(const VirtualPad&) = delete;
  ~VirtualPad() {
    SDL_JoystickClose(joystick_);
    SDL_JoystickDetachVirtual(index_);
  }

  /// Before SDL starts, so that no pad on this computer takes part.
  static void ignoreRealPads() {
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000");
  }

  void push(int up) {
    SDL_JoystickSetVirtualAxis(joystick_, SDL_CONTROLLER_AXIS_LEFTY, static_cast<Sint16>(-up));
    letItBeSeen();
  }
  void hold(SDL_GameControllerButton button, bool down) {
    SDL_JoystickSetVirtualButton(joystick_, button, down ? 1 : 0);
    letItBeSeen();
  }
  static void letItBeSeen() {
    for (int poll = 0; poll < 3; ++poll) QTest::qWait(25);
  }

 private:
  int index_;
  SDL_Joystick* joystick_;
};

}  // namespace cairn::devices
