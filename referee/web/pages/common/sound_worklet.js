// Gathers a microphone's sound into parts of 16-bit samples, each with its time.

const PART_S = 0.2;

registerProcessor(
  "parts",
  class extends AudioWorkletProcessor {
    process([[channel]]) {
      if (!channel) return true;
      if (!this.part) {
        const blocks = Math.ceil((PART_S * sampleRate) / channel.length);
        this.part = { at: currentTime, samples: new Int16Array(blocks * channel.length) };
        this.filled = 0;
      }
      for (const sample of channel)
        this.part.samples[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled >= this.part.samples.length) {
        this.port.postMessage(this.part);
        this.part = null;
      }
      return true;
    }
  },
);
