import { testStore } from './store-contract.js';

testStore();
