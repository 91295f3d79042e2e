import { createApp, reactive } from 'vue/dist/vue.esm-browser.prod.js';

window.state = reactive({ name: 'old', note: '', size: 'S', agreed: false });
createApp({
  setup: () => ({ state: window.state }),
  template: `<label>Name <input v-model="state.name"></label> <label>Note <input v-model.lazy="state.note"></label>
    <label>Size <select v-model="state.size"><option>S</option><option>M</option></select></label>
    <label><input type="checkbox" v-model="state.agreed"> Agreed</label> <p>Hello {{ state.name }}</p>`,
}).mount('#app');
