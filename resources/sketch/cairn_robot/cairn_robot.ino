// A cart for `--robot text`: an Arduino Uno or Nano, three HC-SR04 sonars, two quadrature encoders, and a motor driver
// with one PWM and two direction pins a motor, such as an L298N or a TB6612. It has never been tried on hardware, so
// lift the wheels off the floor for the first run.

#include <Arduino.h>
#include <avr/wdt.h>

#include "cairn_protocol.h"

// Rough values will do: Cairn's wheel calibration finds what is left.
const float kTickMm = 0.55;  // The wheel's circumference, over the rising edges of encoder A in one turn.
const float kTrackMm = 140;  // Between the wheels.
const float kFullSpeedMmPerS = 600;
// How much the drive grows for each millimetre that a wheel lags, and the most that it may grow by.
const float kDrivePerMm = 0.02;
const float kMostCorrection = 0.4;

const uint32_t kRoundMs = 40;
const int kSonars = 3;
const uint8_t kTriggerPins[kSonars] = {A0, A2, A4};
const uint8_t kEchoPins[kSonars] = {A1, A3, A5};
const char kRangeColumns[] = "range_90deg_mm,range_0deg_mm,range_-90deg_mm";
const uint32_t kReachUs = 23300;  // 4 m there and back.

struct Wheel {
  // If a wheel counts backwards, swap its encoder's wires. If it turns backwards, swap its motor's.
  uint8_t encoder_a, encoder_b, pwm, forward, backward;
  volatile int16_t ticks;
  float correction;

  void begin(void (*on_edge)()) {
    pinMode(encoder_a, INPUT_PULLUP);
    pinMode(encoder_b, INPUT_PULLUP);
    pinMode(forward, OUTPUT);
    pinMode(backward, OUTPUT);
    drive(0, 0, 0);
    attachInterrupt(digitalPinToInterrupt(encoder_a), on_edge, RISING);
  }

  void count() { ticks += digitalRead(encoder_b) == HIGH ? -1 : 1; }

  float takeTravelMm() {
    noInterrupts();
    const int16_t counted = ticks;
    ticks = 0;
    interrupts();
    return counted * kTickMm;
  }

  void drive(float speed_mm_per_s, float travel_mm, float span_s) {
    correction += kDrivePerMm * (speed_mm_per_s * span_s - travel_mm);
    correction = speed_mm_per_s == 0 ? 0 : constrain(correction, -kMostCorrection, kMostCorrection);
    const float share = speed_mm_per_s / kFullSpeedMmPerS + correction;
    // With both direction pins low and PWM high, these drivers brake or let go.
    digitalWrite(forward, share > 0);
    digitalWrite(backward, share < 0);
    analogWrite(pwm, share == 0 ? 255 : min(255 * fabs(share), 255));
  }
};

Wheel left = {2, 4, 5, 8, 9, 0, 0};
Wheel right = {3, 7, 6, 10, 11, 0, 0};
typedef CairnLink<decltype(Serial)> Link;
Link cairn(Serial, kRangeColumns);
Odometry odometry;
int ranges_mm[kSonars];
int next_sonar = 0;
uint32_t round_ms = 0;

// A sonar that hears nothing keeps its echo pin high. One that never raises it has come loose, which is no free way.
int ping(int sonar) {
  const uint8_t echo = kEchoPins[sonar];
  if (digitalRead(echo) == HIGH) return Link::kUnknown;
  digitalWrite(kTriggerPins[sonar], HIGH);
  delayMicroseconds(10);
  digitalWrite(kTriggerPins[sonar], LOW);
  uint32_t start_us = micros();
  while (digitalRead(echo) == LOW) {
    if (micros() - start_us > 5000) return Link::kUnknown;
  }
  start_us = micros();
  while (digitalRead(echo) == HIGH) {
    if (micros() - start_us > kReachUs) return Link::kNoEcho;
  }
  return (micros() - start_us) * 343 / 2000;
}

void setup() {
  left.begin([] { left.count(); });
  right.begin([] { right.count(); });
  for (uint8_t pin : kTriggerPins) pinMode(pin, OUTPUT);
  // So that a loose wire reads as high, and not as an echo.
  for (uint8_t pin : kEchoPins) pinMode(pin, INPUT_PULLUP);
  Serial.begin(115200);
  cairn.printHeader();
  // If this sketch hangs, the chip restarts, which stops the motors.
  wdt_enable(WDTO_250MS);
}

void loop() {
  wdt_reset();
  const uint32_t now_ms = millis();
  cairn.poll(now_ms);
  if (now_ms - round_ms < kRoundMs) return;
  const float span_s = (now_ms - round_ms) / 1000.0;
  round_ms = now_ms;

  const float left_mm = left.takeTravelMm();
  const float right_mm = right.takeTravelMm();
  odometry.advance(left_mm, right_mm, kTrackMm);
  left.drive(cairn.wheelSpeedMmPerS(-1, kTrackMm), left_mm, span_s);
  right.drive(cairn.wheelSpeedMmPerS(1, kTrackMm), right_mm, span_s);

  // One at a time, so that none hears another's ping.
  ranges_mm[next_sonar] = ping(next_sonar);
  next_sonar = (next_sonar + 1) % kSonars;
  cairn.printRecord(now_ms, odometry, ranges_mm, kSonars);
}
